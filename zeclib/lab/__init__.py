"""The lesson view, which is an extension of JupyterLab, and the server that `zeclib start` runs."""
