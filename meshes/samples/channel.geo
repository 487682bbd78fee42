// A 2 x 1 x 1 channel in 8 Hex27, periodic in x and y, with an untagged top. The volume is in two
// groups, so MSH 2.2 lists its elements twice.
//   gmsh -3 channel.geo -format msh41 -o channel.msh
//   gmsh -3 channel.geo -format msh41 -bin -o channel-binary.msh
//   gmsh -3 channel.geo -format msh22 -o channel-22.msh
//   gmsh -3 channel.geo -format msh22 -bin -o channel-22-binary.msh
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 2, 1, 1};
Transfinite Curve{:} = 3;
Transfinite Surface{:};
Recombine Surface{:};
Transfinite Volume{1};
Periodic Surface{2} = {1} Translate{2, 0, 0};
Periodic Surface{4} = {3} Translate{0, 1, 0};
Physical Surface("floor", 1) = {5};
Physical Surface("periodic", 2) = {1:4};
Physical Volume("fluid", 1) = {1};
Physical Volume("everything", 2) = {1};
Mesh.ElementOrder = 2;
