"""Everything ScaleLab knows about tables, methods and recipes. Nothing here imports Qt."""
