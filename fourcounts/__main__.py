from fourcounts.cli import main

main(prog_name="fourcounts")
