# The 2026 men's World Cup: twelve groups, then the top two and the eight best thirds.
starts: 2026-06-11
ends: 2026-07-19
hosts: [Canada, Mexico, United States]
tiebreak: head-to-head

groups:
  A: [Mexico, South Africa, South Korea, Czech Republic]
  B: [Canada, Bosnia and Herzegovina, Qatar, Switzerland]
  C: [Brazil, Morocco, Haiti, Scotland]
  D: [United States, Paraguay, Australia, Turkey]
  E: [Germany, Curaçao, Ivory Coast, Ecuador]
  F: [Netherlands, Japan, Sweden, Tunisia]
  G: [Belgium, Egypt, Iran, New Zealand]
  H: [Spain, Cape Verde, Saudi Arabia, Uruguay]
  I: [France, Senegal, Iraq, Norway]
  J: [Argentina, Algeria, Austria, Jordan]
  K: [Portugal, DR Congo, Uzbekistan, Colombia]
  L: [England, Croatia, Ghana, Panama]

# The first round from top to bottom. Winners of neighbouring matches meet.
knockout:
  - [1E, 3A/B/C/D/F]
  - [1I, 3C/D/F/G/H]
  - [2A, 2B]
  - [1F, 2C]

  - [2K, 2L]
  - [1H, 2J]
  - [1D, 3B/E/F/I/J]
  - [1G, 3A/E/H/I/J]

  - [1C, 2F]
  - [2E, 2I]
  - [1A, 3C/E/F/H/I]
  - [1L, 3E/H/I/J/K]

  - [1J, 2H]
  - [2D, 2G]
  - [1B, 3E/F/G/I/J]
  - [1K, 3D/E/I/J/L]
