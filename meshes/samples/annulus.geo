// A ring of radii 1 and 2 in 16 curved Quad9, with one named and one numbered boundary.
//   gmsh -2 annulus.geo -format msh41 -o annulus.msh
Point(1) = {0, 0, 0};
For k In {0:3}
  Point(10 + k) = {Cos(k * Pi / 2), Sin(k * Pi / 2), 0};
  Point(20 + k) = {2 * Cos(k * Pi / 2), 2 * Sin(k * Pi / 2), 0};
  Line(30 + k) = {10 + k, 20 + k};
EndFor
For k In {0:3}
  next = (k + 1) % 4;
  Circle(10 + k) = {10 + k, 1, 10 + next};
  Circle(20 + k) = {20 + k, 1, 20 + next};
  Curve Loop(1 + k) = {30 + k, 20 + k, -(30 + next), -(10 + k)};
  Plane Surface(1 + k) = {1 + k};
EndFor
Transfinite Curve{:} = 3;
Transfinite Surface{:};
Recombine Surface{:};
Physical Curve("inner wall", 1) = {10:13};
Physical Curve(7) = {20:23};
Physical Surface("ring", 1) = {1:4};
Mesh.ElementOrder = 2;
