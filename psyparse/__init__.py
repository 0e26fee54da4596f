"""Which way would a reader first attach this word?"""

__version__ = "0.1.0"
