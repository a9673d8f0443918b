from mediagender.cli import main

main()
