#include "model.h"

void Truss::lay_out(int joints) {
    joints_ = joints;
    for (int from = 0; from < joints; from++)
        for (int to = from + 1; to < joints && to <= from + 16; to++) members_.push_back({from, to, 200.0 / (to - from)});
}

void Truss::define_loads(int cases) {
    loads_.setZero(joints_, cases);
    for (int i = 0; i < cases; i++) loads_(i * 7 % joints_, i) = -9.81;
}

// The matrix is banded, but is stored dense.
void Truss::assemble() {
    stiffness_ = Eigen::MatrixXd::Identity(joints_, joints_) * 1e-3; // HOLDER: Truss::assemble
    for (const Member &member : members_) {
        stiffness_(member.from, member.from) += member.stiffness;
        stiffness_(member.to, member.to) += member.stiffness;
        stiffness_(member.from, member.to) -= member.stiffness;
        stiffness_(member.to, member.from) -= member.stiffness;
    }
}

void Truss::sample_outline(int points) {
    outline_.resize(3, points);
    for (int i = 0; i < points; i++) outline_.col(i) << i * 0.01f, i % 2, 0;
}

double Truss::first_deflection() const { return loads_(0, 0) / stiffness_(0, 0) + outline_(1, 0); }
