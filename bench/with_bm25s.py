"""Indexes a folder's skills with bm25s, and searches for each example: python with_bm25s.py FOLDER"""

import json
import sys
from pathlib import Path

import bm25s  # type: ignore[import-not-found]
import Stemmer  # type: ignore[import-not-found]

documents, queries = [], []
for path in sorted(Path(sys.argv[1]).glob("*.json")):
    card = json.loads(path.read_text())
    for skill in card["skills"]:
        own = [skill["id"], skill["name"], skill["description"], *skill["tags"], *skill["examples"]]
        documents.append(" ".join([card["name"], card["description"], *own]))
        queries += skill["examples"]

options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
index = bm25s.BM25(k1=1.2)
index.index(bm25s.tokenize(documents, **options), show_progress=False)
found, _ = index.retrieve(bm25s.tokenize(queries, **options), k=3, show_progress=False)
print(len(found))
