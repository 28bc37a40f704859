"""Getting documents in: files, zips and manifests to stored, read pages."""
