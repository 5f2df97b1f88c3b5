#include <cstdio>
#include <future>
#include "features/ScaleSpace.h"

struct View {
    pano::Frame frame;
    pano::ScaleSpace space;
    std::vector<pano::Keypoint> keypoints;
};

int main()
{
    std::vector<std::future<View>> jobs;
    for (int i = 0; i < 4; ++i)
        jobs.push_back(std::async(std::launch::async, [i] {
            View v;
            v.frame = pano::grabFrame(i);
            v.space.build(v.frame, 5);
            v.keypoints = v.space.detect(9.f);
            return v;
        }));
    std::vector<View> views;
    for (auto& job : jobs)
        views.push_back(job.get());
    for (const View& v : views)
        std::printf("%zu keypoints\n", v.keypoints.size());
}
