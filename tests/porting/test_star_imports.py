SUCCESS = (0, "", "")


def test_scripts_get_what_mxnet_imported(python):
    program = """
        import mxparams
        mxparams.install()
        from mxnet.image import *
        assert np.ndarray and nd.NDArray and io.DataBatch and os.path and random.Random
        from mxnet.initializer import *
        assert random is mxparams.random and sqrt(4) == 2
        from mxnet.test_utils import *
        assert mx is mxparams and rnd is np.random
        from mxnet.gluon.nn.conv_layers import *
        from mxnet.symbol.symbol import *
        assert MaxPool2D is mx.gluon.nn.MaxPool2D and Variable is mx.sym.Variable
    """
    assert python("-c", program) == SUCCESS


def test_scripts_keep_their_own_names(python):
    program = """
        import mxparams
        mxparams.install()
        own = utils = pow = chain = model = classification = updates = pooling = ops = training = object()
        from mxnet import *
        model = own  # MXNet replaces that one too
        from mxnet.ndarray import *
        from mxnet.gluon.nn import *
        from mxnet.gluon.loss import *
        from mxnet.gluon.model_zoo.vision.resnet import *
        assert {utils, pow, chain, model, classification, updates, pooling, ops, training} == {own}
        assert relu and zeros and HybridBlock and Dense and L2Loss and resnet18_v1
    """
    assert python("-c", program) == SUCCESS
