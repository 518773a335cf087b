from vestige.ui.phone import main

main()
