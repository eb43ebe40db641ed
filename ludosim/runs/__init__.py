"""Running a study into a folder, loading it and reproducing it, here or on a Dask cluster."""
