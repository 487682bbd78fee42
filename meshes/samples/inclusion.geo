// A disc of radius 0.5 in the square [-1, 1]^2, as two named regions of Quad9. The quadrilaterals
// come from splitting triangles, which works for any shape.
//   gmsh -2 inclusion.geo -format msh41 -o inclusion.msh
SetFactory("OpenCASCADE");
Rectangle(1) = {-1, -1, 0, 2, 2};
Disk(2) = {0, 0, 0, 0.5};
BooleanFragments{ Surface{1}; Delete; }{ Surface{2}; Delete; }
Physical Surface("core", 1) = {2};
Physical Surface("matrix", 2) = {3};
Physical Curve("outside", 1) = CombinedBoundary{ Surface{:}; };
Mesh.MeshSizeMin = 1;
Mesh.MeshSizeMax = 1;
Mesh.SubdivisionAlgorithm = 1;
Mesh.ElementOrder = 2;
