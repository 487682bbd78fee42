// A quarter bend of a round pipe of radius 0.5 about an axis 2 away, in 20 curved Hex27.
//   gmsh -3 pipe.geo -format msh41 -o pipe.msh
Point(1) = {2, 0, 0};
For k In {0:3}
  angle = (k + 0.5) * Pi / 2;
  Point(10 + k) = {2 + 0.25 * Cos(angle), 0, 0.25 * Sin(angle)};
  Point(20 + k) = {2 + 0.5 * Cos(angle), 0, 0.5 * Sin(angle)};
  Line(30 + k) = {10 + k, 20 + k};
EndFor
For k In {0:3}
  next = (k + 1) % 4;
  Line(10 + k) = {10 + k, 10 + next};
  Circle(20 + k) = {20 + k, 1, 20 + next};
  Curve Loop(1 + k) = {30 + k, 20 + k, -(30 + next), -(10 + k)};
  Plane Surface(1 + k) = {1 + k};
EndFor
Curve Loop(5) = {10:13};
Plane Surface(5) = {5};
Transfinite Curve{:} = 2;
Transfinite Surface{:};
Recombine Surface{:};
// For each surface, this lists its end, its volume, and a side for each of its curves.
made[] = Extrude {{0, 0, 1}, {0, 0, 0}, Pi / 2} { Surface{1:5}; Layers{4}; Recombine; };
Physical Surface("inlet", 1) = {1:5};
Physical Surface("outlet", 2) = {made[{0:24:6}]};
Physical Surface("wall", 3) = {made[{3:21:6}]};
Physical Volume("fluid", 1) = {made[{1:25:6}]};
Mesh.ElementOrder = 2;
