// Schafer and Turek's channel of 2.2 x 0.41, with a cylinder of diameter 0.1 at (0.2, 0.2): a ring
// of curved Quad9 inside a square, and a block for the wake.
//   gmsh -2 cylinder.geo -format msh41 -o cylinder.msh
Point(1) = {0.2, 0.2, 0};
x[] = {0, 0.41, 0.41, 0};
y[] = {0, 0, 0.41, 0.41};
For k In {0:3}
  angle = (k - 1.5) * Pi / 2;
  Point(10 + k) = {0.2 + 0.05 * Cos(angle), 0.2 + 0.05 * Sin(angle), 0};
  Point(20 + k) = {x[k], y[k], 0};
  Line(30 + k) = {10 + k, 20 + k};
EndFor
For k In {0:3}
  next = (k + 1) % 4;
  Circle(10 + k) = {10 + k, 1, 10 + next};
  Line(20 + k) = {20 + k, 20 + next};
  Curve Loop(1 + k) = {30 + k, 20 + k, -(30 + next), -(10 + k)};
  Plane Surface(1 + k) = {1 + k};
EndFor
Point(40) = {2.2, 0, 0};
Point(41) = {2.2, 0.41, 0};
Line(40) = {21, 40};
Line(41) = {40, 41};
Line(42) = {22, 41};
Curve Loop(5) = {40, 41, -42, -21};
Plane Surface(5) = {5};
Transfinite Curve{10:13, 20:23, 41} = 5;
Transfinite Curve{30:33} = 5 Using Progression 1.5;
Transfinite Curve{40, 42} = 13 Using Progression 1.08;
Transfinite Surface{:};
Recombine Surface{:};
Physical Curve("inlet", 1) = {23};
Physical Curve("outlet", 2) = {41};
Physical Curve("sides", 3) = {20, 22, 40, 42};
Physical Curve("cylinder", 4) = {10:13};
Physical Surface("fluid", 1) = {1:5};
Mesh.ElementOrder = 2;
