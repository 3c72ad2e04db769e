// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import "./Common.sol";

abstract contract StrategyBase is Governed {
    IERC4626 public vault;
    uint256 public principal;
    uint256 public staked;
    mapping(address => uint256) public paidIn;
    mapping(address => uint256) public stakes;

    function stake(uint256 shares) external {
        vault.transferFrom(msg.sender, address(this), shares);
        uint256 assets = vault.convertToAssets(shares);
        stakes[msg.sender] += shares;
        staked += shares;
        paidIn[msg.sender] += assets;
        principal += assets;
    }

    function unstake(uint256 assets) external {
        uint256 shares = vault.convertToShares(assets);
        stakes[msg.sender] -= shares;
        staked -= shares;
        paidIn[msg.sender] -= assets;
        principal -= assets;
        vault.transfer(msg.sender, shares * ratio / WAD);
    }

    function harvest() external onlyOwner {
        uint256 gain = vault.convertToAssets(staked) - principal;
        underlying().transfer(owner, gain * ratio / WAD);
    }

    function underlying() internal view returns (IERC20) {
        return IERC20(vault.asset());
    }
}
