# Counts the mutants that the model did not catch, by instruction, from `gpusem mutate --json`.
if .summary.caught == 0 then error("no mutant was caught") else . end
| [.launches[].mutants[] | select(.fate != "caught")
   | (.instruction | match("^(cp.async.bulk.[a-z_]+|[^.]+([.][^.]+)?)").string)
     + if .fate | IN("survived", "harmless") then "" else " (\(.fate))" end]
| group_by(.)[] | "\(length) \(.[0])"
