"""The folder that `install` puts on child processes' path. Every module here becomes importable there."""
