# Run it with: roll sheet encounter.yaml -n 6 --set charisma=1
charisma: 0
creature: "[[wilds#Marsh/Creature]]"
number: d4+1
distance: "{2d6 x 10} ft"
reaction: "[[wilds#Reaction with 2d6+@charisma]]"
