from lrviz.launcher import main

main()
