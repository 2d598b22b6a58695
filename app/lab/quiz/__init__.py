"""Questions about MLE and MAP, and the card that asks them."""
