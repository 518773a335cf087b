from vestige.self_check.phone import main

main()
