"""Trees, treebanks and annotation schemes."""

from psyparse.treebank.bank import Treebank
from psyparse.treebank.brackets import Sentence, SetAside
from psyparse.treebank.named import CORPORA, load_treebank
from psyparse.treebank.normalising import normalise
from psyparse.treebank.scheme import Scheme, load_scheme
from psyparse.treebank.splits import standard_split
from psyparse.treebank.tree import EMPTY, Tree
from psyparse.treebank.typed import from_nltk, parse_tree, to_nltk

__all__ = [
    "CORPORA",
    "EMPTY",
    "Scheme",
    "Sentence",
    "SetAside",
    "Tree",
    "Treebank",
    "from_nltk",
    "load_scheme",
    "load_treebank",
    "normalise",
    "parse_tree",
    "standard_split",
    "to_nltk",
]
