// The air around and inside a small aircraft, 9 m long and 9 m across, with its nose towards -x.
// It is a grid of Hex8 less those of the body, and its outermost ones form the absorbing layer.
// The cabin has an open door on the side of -y, ahead of the wing.
//   gmsh -3 aircraft.geo -format msh22 -o aircraft.msh
xs[] = {-7, -5.5, -4.5, -3, -1.75, -0.75, 1.25, 3, 4.5, 5.75, 7.25};
ys[] = {-7, -5.5, -4.5, -2.75, -1.1, -0.8, 0.8, 1.1, 2.75, 4.5, 5.5, 7};
zs[] = {-4.75, -3.25, -1.9, -0.55, -0.25, 0.25, 0.85, 1.15, 2.5, 3.25, 4.75};
cells[] = {#xs[] - 1, #ys[] - 1, #zs[] - 1};
stride[] = {1, #xs[], #xs[] * #ys[]};
corners = stride[2] * #zs[];

// Corner n owns the cell n, and the edges and faces a * corners + n of each axis a.
Macro Locate
  i = (n - 1) % stride[1];
  j = Floor((n - 1) / stride[1]) % #ys[];
  k = Floor((n - 1) / stride[2]);
  at[] = {i, j, k};
Return

For n In {1:corners}
  Call Locate;
  fuselage = i >= 2 && i <= 7 && j >= 4 && j <= 6 && k >= 3 && k <= 6;
  cabin = i >= 3 && i <= 5 && j == 5 && k >= 4 && k <= 5;
  door = i == 3 && j == 4 && k >= 4 && k <= 5;
  wing = i == 5 && j >= 2 && j <= 8 && j != 5 && k == 4;
  tailplane = i == 7 && j >= 3 && j <= 7 && k == 4;
  fin = i == 7 && j == 5 && k == 7;
  solid[n] = (fuselage && !cabin && !door) || wing || tailplane || fin;
  inner[n] = cabin;

  // The nose and the tail taper, and the wing, the tailplane and the fin are swept back.
  x = xs[i];
  y = ys[j];
  z = zs[k];
  near = j >= 4 && j <= 7 && k >= 3 && k <= 8;
  If (near && (i == 2 || i == 7 || i == 8))
    y += y > 0 ? -0.6 : 0.6;
  EndIf
  If (near && i == 2 && k <= 7)
    z = 0.6 * z;
  EndIf
  If ((i == 5 || i == 6) && j >= 2 && j <= 9 && k >= 4 && k <= 5)
    x += (i == 5 ? 0.45 : 0.2) * Max(Fabs(y) - 1.1, 0);
  EndIf
  If ((i == 7 || i == 8) && (j == 3 || j == 8) && k >= 4 && k <= 5)
    x += i == 7 ? 0.7 : 0;
    y += y > 0 ? -0.65 : 0.65;
  EndIf
  If (i == 7 && j >= 5 && j <= 6 && k == 8)
    x += 0.6;
  EndIf
  Point(n) = {x, y, z};
EndFor

For n In {1:corners}
  Call Locate;
  For a In {0:2}
    If (at[a] < cells[a])
      Line(a * corners + n) = {n, n + stride[a]};
    EndIf
  EndFor
EndFor

skin[] = {};
inside[] = {};
air[] = {};
outside[] = {};
For n In {1:corners}
  Call Locate;
  For a In {0:2}
    b = (a + 1) % 3;
    c = (a + 2) % 3;
    If (at[b] < cells[b] && at[c] < cells[c])
      own = a * corners + n;
      along_b = b * corners + n;
      along_c = c * corners + n;
      Curve Loop(own) = {along_b, along_c + stride[b], -(along_b + stride[c]), -along_c};
      Surface(own) = {own};
      If (at[a] % cells[a] == 0)
        outside[] += own;
      Else
        If (solid[n] != solid[n - stride[a]])
          skin[] += own;
        EndIf
      EndIf
    EndIf
  EndFor
EndFor

For n In {1:corners}
  Call Locate;
  If (i < cells[0] && j < cells[1] && k < cells[2] && !solid[n])
    Surface Loop(n) = {n, n + 1, corners + n, corners + n + stride[1],
                       2 * corners + n, 2 * corners + n + stride[2]};
    Volume(n) = {n};
    If (inner[n])
      inside[] += n;
    Else
      air[] += n;
    EndIf
  EndIf
EndFor

Transfinite Curve{:} = 2;
Transfinite Surface{:};
Recombine Surface{:};
Transfinite Volume{:};
Physical Surface("skin", 1) = {skin[]};
Physical Surface("outside", 2) = {outside[]};
Physical Volume("air", 1) = {air[]};
Physical Volume("cabin", 2) = {inside[]};
