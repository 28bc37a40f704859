"""One reader for each kind of document: reports, budget speeches and bills."""
