"""Who speaks when: speech is cut into pieces, embedded, and grouped into voices."""
