"""The parts of `outline`: which files to show, and the skeleton of each."""
