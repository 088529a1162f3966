"""Chunks on a dask.distributed cluster. Its modules need the `dask` extra, so import them only on demand."""
