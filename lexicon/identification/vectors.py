"""What a pretrained encoder makes of the two main words of each possible occurrence."""

import numpy as np

from annotation.learning.encoder import load_encoder, unit
from lexicon.identification.text import Text

# Beside features that lie between 0 and 1, unit vectors would be regularised away.
SCALE = 2.0


class Vectors:
    def __init__(self, encoder: str) -> None:
        self.encoder = load_encoder(encoder)

    def __call__(self, text: Text, main_words: np.ndarray, features: np.ndarray) -> np.ndarray:
        """Each row of `features`, followed by its main words' vectors in their sentence."""
        rows = np.unique(text.rows(main_words[:, 0]))
        sentences = [text.values("word", text.positions(row)).to_list() for row in rows]
        vectors = np.zeros((text.size, self.encoder.size), np.float16)
        for place, found in self.encoder.words(sentences):
            vectors[text.positions(rows[place])] = SCALE * unit(found)
        return np.hstack([features, *vectors[main_words.T]], dtype=np.float32)
