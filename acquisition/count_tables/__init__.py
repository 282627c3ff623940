"""N-gram counts made elsewhere, such as those of Web 1T and Google Books."""
