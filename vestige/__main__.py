from vestige.cli.main import main

main()
