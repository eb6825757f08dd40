from sketsa.cli.main import main

main()
