from vestige.remote.phone import main

main()
