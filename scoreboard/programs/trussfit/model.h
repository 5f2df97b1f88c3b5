#pragma once
#include <Eigen/Core>
#include <vector>

struct Member { int from, to; double stiffness; };

class Truss {
public:
    void lay_out(int joints);
    void define_loads(int cases);
    void assemble();
    void sample_outline(int points);
    double first_deflection() const;

private:
    int joints_ = 0;
    std::vector<Member> members_;
    Eigen::MatrixXd stiffness_, loads_;
    Eigen::Matrix3Xf outline_;
};
