"""Holds the checks of `sidecar doctor`. Each yields diagnoses, and a problem comes with its remedy."""
