"""File names: crawl, snapshot, query. `names.NameIndex` is the way in.

Inside the package a path is bytes with forward slashes, and a folder's path ends in one.
"""
