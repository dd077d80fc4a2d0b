"""Write results, which are the plain data of `to_json`, in each output format."""
