"""Vectors for tokens: GloVe's, fastText's, or those in a file of one's own."""

import codecs
import json
import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from mxparams import ndarray as nd
from mxparams import registry
from mxparams._formats import text
from mxparams._formats.download import data_dir
from mxparams._frontend.array_kinds import as_classic, as_default_kind
from mxparams.contrib.text.vocab import Vocabulary
from mxparams.gluon.data import published
from mxparams.gluon.errors import expect
from mxparams.ops.errors import InvalidValue, MXNetError, kind_of, require

_HASHES = json.loads(Path(__file__).with_name("hashes.json").read_bytes())


class UnknownName(MXNetError, KeyError):
    """No such embedding or file. MXNet raised `KeyError` for it."""


class _TokenEmbedding(Vocabulary):
    """A vocabulary with a vector for each token. Libraries subclass it, and call its private methods."""

    pretrained_file_name_sha1: ClassVar[dict[str, str]]
    pretrained_archive_name_sha1: ClassVar[dict[str, str]] = {}
    _idx_to_vec: nd.NDArray

    @property
    def vec_len(self) -> int:
        """The length of each vector."""
        return self._idx_to_vec.shape[1]

    @property
    def idx_to_vec(self) -> nd.NDArray:
        """The vectors, as the rows of a matrix."""
        return self._idx_to_vec

    def get_vecs_by_tokens(self, tokens: Any, lower_case_backup: bool = False) -> nd.NDArray:
        """The vector of a token, or a row for each of a list. An unknown one may be tried in lower case."""
        if not isinstance(tokens, list):
            return self.get_vecs_by_tokens([tokens], lower_case_backup)[0]
        if lower_case_backup:
            tokens = [token if token in self._token_to_idx else token.lower() for token in tokens]
        return as_default_kind(self._rows_of(tokens))

    def update_token_vectors(self, tokens: Any, new_vectors: nd.NDArray) -> None:
        """Replace the vector of a token, or those of a list. All of them must be known."""
        tokens = tokens if isinstance(tokens, list) else [tokens]
        shapes = [(len(tokens), self.vec_len), *([(self.vec_len,)] if len(tokens) == 1 else [])]
        found = new_vectors.shape if isinstance(new_vectors, nd.NDArray) else kind_of(new_vectors)
        expect(found in shapes, f"new_vectors must be an NDArray of shape {shapes[0]}, not {found}")
        for token in tokens:
            advice = f"to change the vector of all unknown tokens, name {self.unknown_token!r}"
            require(token in self._token_to_idx, f"there is no token {token!r}; {advice}")
        as_classic(self._idx_to_vec)[self.to_indices(tokens)] = as_classic(new_vectors).reshape(shapes[0])

    def _rows_of(self, tokens: list[Any]) -> nd.NDArray:
        table = as_classic(self._idx_to_vec)
        return table.take(nd.array(self.to_indices(tokens), table.context, "int64"))

    @classmethod
    def _check_pretrained_file_names(cls, pretrained_file_name: str) -> None:
        if pretrained_file_name not in (names := cls.pretrained_file_name_sha1):
            raise UnknownName(
                f"{cls.__name__} has no file {pretrained_file_name!r}; it has {', '.join(names)}"
            )

    @classmethod
    def _get_download_file_name(cls, pretrained_file_name: str) -> str:
        return pretrained_file_name

    @classmethod
    def _get_pretrained_file(cls, embedding_root: str | None, pretrained_file_name: str) -> str:
        """The path of the file, which is downloaded unless it is there and whole."""
        kind, name = cls.__name__.lower(), pretrained_file_name
        root = os.path.join(
            os.path.expanduser(embedding_root or os.path.join(data_dir(), "embeddings")), kind
        )
        file, source = (name, cls.pretrained_file_name_sha1[name]), cls._get_download_file_name(name)
        if source == name:
            return published.fetched(root, kind, file, "embeddings")
        archive = source, cls.pretrained_archive_name_sha1[source]
        return published.unpacked(root, kind, archive, [file], "embeddings")[0]

    def _load_embedding(
        self,
        pretrained_file_path: str,
        elem_delim: str,
        init_unknown_vec: Callable[..., Any],
        encoding: str = "utf8",
    ) -> None:
        """Add the file's tokens. Those that were there before, and that it lacks, count as unknown."""
        path = os.path.expanduser(pretrained_file_path)
        require(os.path.isfile(path), f"{path}: there is no such file of vectors")
        vectors = _read_vectors(path, elem_delim, encoding)
        expect(vectors, f"{path}: it holds no vectors")
        if (unknown := vectors.get(self.unknown_token)) is None:
            unknown = init_unknown_vec(shape=len(next(iter(vectors.values())))).asnumpy()
        self._set_tokens([*self._token_to_idx | vectors], self.reserved_tokens)
        table = np.array([vectors.get(token, unknown) for token in self._idx_to_token], np.float32)
        self._idx_to_vec = as_default_kind(nd.array(table))

    def _build_embedding_for_vocabulary(self, vocabulary: Vocabulary | None) -> None:
        if vocabulary is not None:
            self._compose(vocabulary, [self])

    def _compose(self, vocabulary: Vocabulary, embeddings: list["_TokenEmbedding"]) -> None:
        """Take on the vocabulary, with the vectors of all the embeddings side by side."""
        expect(
            isinstance(vocabulary, Vocabulary), f"vocabulary must be a Vocabulary, not {kind_of(vocabulary)}"
        )
        for part in embeddings:
            expect(isinstance(part, _TokenEmbedding), f"token_embeddings cannot hold {kind_of(part)}")
        parts = [part._rows_of([part.unknown_token, *vocabulary.idx_to_token[1:]]) for part in embeddings]
        self._idx_to_vec = as_default_kind(nd.concat(*parts, dim=1))
        self._set_tokens(vocabulary.idx_to_token, vocabulary.reserved_tokens)


def _read_vectors(path: str, delimiter: str, encoding: str) -> dict[Any, Any]:
    vectors: dict[str, np.ndarray] = {}
    width = None
    for number, line in enumerate(_lines(path, encoding), 1):
        token, *fields = line.rstrip().split(delimiter)
        if not token and not fields:
            continue
        place = f"{path}: line {number}"
        expect(fields, f"{place}: expected a token and its numbers, with {delimiter!r} (elem_delim) between")
        if len(fields) == 1:
            warnings.warn(f"{place} has only one number, so it is taken for a header", stacklevel=4)
        elif token in vectors:
            warnings.warn(f"{place} repeats {token!r}, whose first vector is kept", stacklevel=4)
        else:
            width = width or len(fields)
            expect(len(fields) == width, f"{place} has {len(fields)} numbers, but earlier ones have {width}")
            try:
                vectors[token] = np.array(fields, np.float32)
            except ValueError as error:
                raise InvalidValue(f"{place}: {error}") from None
    return vectors


def _lines(path: str, encoding: str) -> Iterator[str]:
    if codecs.lookup(encoding).name == "utf-8":
        yield from (line.text for line in text.lines(path, "a text file of vectors"))
    else:
        with open(path, encoding=encoding) as file:
            yield from file


def register(embedding_cls: Any) -> Any:
    """A class decorator that lets `create` make this kind of embedding."""
    return registry.get_register_func(_TokenEmbedding, "token embedding")(embedding_cls)


def create(embedding_name: str, **kwargs: Any) -> Any:
    """An embedding by its name, such as "glove" or "fasttext"."""
    return registry.get_create_func(_TokenEmbedding, "token embedding")(embedding_name, **kwargs)


def get_pretrained_file_names(embedding_name: str | None = None) -> Any:
    """The names of an embedding's files or, without a name, a dict of those for every embedding."""
    kinds: dict[str, Any] = registry.get_registry(_TokenEmbedding)
    names = {name: list(kind.pretrained_file_name_sha1) for name, kind in kinds.items()}
    if embedding_name is not None and embedding_name not in names:
        raise UnknownName(f"there is no embedding {embedding_name!r}; there are {', '.join(names)}")
    return names if embedding_name is None else names[embedding_name]


class _Published(_TokenEmbedding):
    default_file: ClassVar[str]

    def __init__(
        self,
        pretrained_file_name: str | None = None,
        embedding_root: str | None = None,
        init_unknown_vec: Callable[..., Any] = nd.zeros,
        vocabulary: Vocabulary | None = None,
        **kwargs: Any,
    ) -> None:
        """The file is kept under `embedding_root`. With a `vocabulary`, only its tokens are kept."""
        super().__init__(**kwargs)
        self._check_pretrained_file_names(name := pretrained_file_name or self.default_file)
        self._load_embedding(self._get_pretrained_file(embedding_root, name), " ", init_unknown_vec)
        self._build_embedding_for_vocabulary(vocabulary)


@register
class GloVe(_Published):
    """The vectors of Pennington, Socher and Manning (2014)."""

    default_file = "glove.840B.300d.txt"
    pretrained_file_name_sha1 = _HASHES["glove"]["files"]
    pretrained_archive_name_sha1 = _HASHES["glove"]["archives"]

    @classmethod
    def _get_download_file_name(cls, pretrained_file_name: str) -> str:
        corpus = pretrained_file_name.split(".")[1]  # one archive has a corpus's vectors of every length
        return next(name for name in cls.pretrained_archive_name_sha1 if f".{corpus}." in name)


@register
class FastText(_Published):
    """The vectors of Bojanowski, Grave, Joulin and Mikolov (2017), in many languages."""

    default_file = "wiki.simple.vec"
    pretrained_file_name_sha1 = _HASHES["fasttext"]["files"]
    pretrained_archive_name_sha1 = _HASHES["fasttext"]["archives"]

    @classmethod
    def _get_download_file_name(cls, pretrained_file_name: str) -> str:
        return f"{Path(pretrained_file_name).stem}.zip"


class CustomEmbedding(_TokenEmbedding):
    """The vectors in a text file, each of whose lines has a token and its numbers."""

    def __init__(
        self,
        pretrained_file_path: str,
        elem_delim: str = " ",
        encoding: str = "utf8",
        init_unknown_vec: Callable[..., Any] = nd.zeros,
        vocabulary: Vocabulary | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._load_embedding(pretrained_file_path, elem_delim, init_unknown_vec, encoding)
        self._build_embedding_for_vocabulary(vocabulary)


class CompositeEmbedding(_TokenEmbedding):
    """For each token of a vocabulary, its vectors in one or more embeddings, joined."""

    def __init__(self, vocabulary: Vocabulary, token_embeddings: Any) -> None:
        self._compose(
            vocabulary, token_embeddings if isinstance(token_embeddings, list) else [token_embeddings]
        )
