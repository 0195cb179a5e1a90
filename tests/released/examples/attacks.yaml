# Many attacks with advantage. Run it with: roll sheet attacks.yaml -n 16 --total --set ac=15
ac: 16
nat: 2d20kh1
_critical: "@nat == 20"
hit: "@_critical || (@nat > 1 && @nat + 4 >= @ac)"
damage: if(@hit, (1 + @_critical)d6 + 2, 0)
