// A sphere of radius 1 in a box: 54 curved Hex27 reach from it to a cube, and 98 straight ones
// around that cube form the absorbing layer.
//   gmsh -3 sphere.geo -format msh22 -o sphere.msh
half = 1.3;
thickness = 1;
cells = 3; // along an edge of the cube
planes[] = {-half - thickness, -half, half, half + thickness};
stride[] = {1, 4, 16};

// Corner n of a grid of 4 x 4 x 4 owns the edges and faces 100 * (axis + 1) + n, and the block n.
// The cube is the block 21. Adding 1000 gives the image on the sphere of one of its parts, and
// adding 2000 gives what joins the two.
Macro Locate
  at[] = {n % 4, Floor(n / 4) % 4, Floor(n / 16)};
  on_cube = at[0] % 3 && at[1] % 3 && at[2] % 3;
Return
Macro Axes
  b = (a + 1) % 3;
  c = (a + 2) % 3;
  own = 100 * (a + 1) + n;
Return

Point(1) = {0, 0, 0};
For n In {0:63}
  Call Locate;
  x[] = {planes[at[0]], planes[at[1]], planes[at[2]]};
  Point(10 + n) = {x[0], x[1], x[2]};
  If (on_cube)
    scale = 1 / (Sqrt(3) * half);
    Point(1010 + n) = {scale * x[0], scale * x[1], scale * x[2]};
    Line(2010 + n) = {1010 + n, 10 + n};
    Transfinite Curve{2010 + n} = 2;
  EndIf
EndFor

For n In {0:63}
  Call Locate;
  For a In {0:2}
    Call Axes;
    next = n + stride[a];
    If (at[a] < 3)
      Line(own) = {10 + n, 10 + next};
      Transfinite Curve{own} = at[a] == 1 ? cells + 1 : 2;
    EndIf
    If (on_cube && at[a] == 1)
      Circle(1000 + own) = {1010 + n, 1, 1010 + next};
      Transfinite Curve{1000 + own} = cells + 1;
      Curve Loop(2000 + own) = {1000 + own, 2010 + next, -own, -(2010 + n)};
      Plane Surface(2000 + own) = {2000 + own};
    EndIf
  EndFor
EndFor

sphere[] = {};
outside[] = {};
air[] = {};
For n In {0:63}
  Call Locate;
  For a In {0:2}
    Call Axes;
    along_b = 100 * (b + 1) + n;
    along_c = 100 * (c + 1) + n;
    e[] = {along_b, along_c + stride[b], along_b + stride[c], along_c};
    If (at[b] < 3 && at[c] < 3)
      Curve Loop(own) = {e[0], e[1], -e[2], -e[3]};
      Plane Surface(own) = {own};
      If (at[a] % 3 == 0)
        outside[] += own;
      EndIf
    EndIf
    If (on_cube && at[b] == 1 && at[c] == 1)
      Curve Loop(1000 + own) = {1000 + e[0], 1000 + e[1], -(1000 + e[2]), -(1000 + e[3])};
      Surface(1000 + own) = {1000 + own} In Sphere {1};
      Surface Loop(own) = {own, 1000 + own, 2000 + e[0], 2000 + e[1], 2000 + e[2], 2000 + e[3]};
      Volume(own) = {own};
      sphere[] += 1000 + own;
      air[] += own;
    EndIf
  EndFor
EndFor

layer[] = {};
For n In {0:63}
  Call Locate;
  If (at[0] < 3 && at[1] < 3 && at[2] < 3 && n != 21)
    Surface Loop(1 + n) = {100 + n, 101 + n, 200 + n, 204 + n, 300 + n, 316 + n};
    Volume(1 + n) = {1 + n};
    layer[] += 1 + n;
  EndIf
EndFor

Transfinite Surface{:};
Recombine Surface{:};
Transfinite Volume{:};
Physical Surface("sphere", 1) = {sphere[]};
Physical Surface("outside", 2) = {outside[]};
Physical Volume("air", 1) = {air[]};
Physical Volume("layer", 2) = {layer[]};
Mesh.ElementOrder = 2;
