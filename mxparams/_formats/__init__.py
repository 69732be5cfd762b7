"""MXNet's file formats: bytes to plain data and back. Nothing here knows of NDArray or Symbol."""
