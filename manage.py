#!/usr/bin/env python
from mediagender.cli import main

if __name__ == "__main__":
    main()
