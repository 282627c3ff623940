"""How an index lies on disk.

Each column is a file of integers, one for each position. A position holds a word, or the BOUNDARY
that stands before and after every sentence. No word test accepts a boundary, so no match crosses
one. A layer's integers are codes into its vocabulary, which all the shards share.
"""

from typing import TypedDict

FORMAT_VERSION = 1
MANIFEST = "phrasewright-index.json"

BOUNDARY = 0
MISSING = 1  # the code of a value that the corpus does not give
FIRST_VALUE = 2

# Flags of the `spacing` column.
NO_SPACE_AFTER = 1
CONTINUES_TOKEN = 2  # a multiword token's second or later word

SHARD_WORDS = 2_500_000


class Manifest(TypedDict):
    version: int
    language: str
    words: int
    sentences: int
    documents: int
    layers: list[str]  # those that hold a value, and "head" if there is a parse
    columns: dict[str, str]  # the NumPy type of each column's file
    shards: list[int]  # the position at which each shard starts, then the number of positions
