# Run it with: roll sheet pregens.yaml -n 4 --unique name
name: "[[names#Given]]"
_folk: "[[folk#Ancestry]]"
ancestry: "{@_folk.ancestry}"
speed: "@_folk.speed"
str: 4d6t3 + @_folk.str
dex: 4d6t3 + @_folk.dex
con: 4d6t3 + @_folk.con
hp: 10 + floor((@con - 10) / 2)
init: signed(floor((@dex - 10) / 2))
