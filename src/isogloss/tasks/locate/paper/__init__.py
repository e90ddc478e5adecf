"""The methods of Rahimi, Cohn and Baldwin (2018), and the baselines that they build on."""
