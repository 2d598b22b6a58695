"""The optimisers behind `core.fit`. They see matrices in a `Design`'s coordinates, never x."""
