"""From an agency's plain photos to framed faces with landmarks, masks, labels and a split."""
