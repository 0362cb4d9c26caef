"""The clients' own transcripts, as the events that hooks would have recorded."""
