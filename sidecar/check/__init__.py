"""The warning: which calls and overrides an edit has left behind, judged on the files as they are saved now."""
