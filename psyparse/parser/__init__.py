"""An incremental parser of plain text."""
