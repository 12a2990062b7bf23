# A town for delivery.htn.
#
#   depot --2-- market --3-- harbour
#     |           |             |
#     4           1             2
#     |           |             |
#   mill ---2-- school ---5-- lighthouse
objects:
  Place: [depot, market, harbour, mill, school, lighthouse]
  Parcel: [flour, letter]

state:
  van: depot
  road:
    depot: {market: 2, mill: 4}
    market: {harbour: 3, school: 1}
    harbour: {lighthouse: 2}
    school: {mill: 2, lighthouse: 5}
  lies_at: {flour: mill, letter: market}
  address: {flour: market, letter: lighthouse}
